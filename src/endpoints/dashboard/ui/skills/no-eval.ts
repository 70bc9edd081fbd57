import * as z from 'zod';

// Otherwise zod tries `new Function` as each schema is made, which the page's policy forbids.
z.config({ jitless: true });
