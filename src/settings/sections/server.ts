import * as z from 'zod';

const server = z.strictObject({
  require_token: z
    .boolean()
    .default(false)
    .describe("Demand the token, or a signed-in browser, for the dashboard's data, whoever is connected"),
});

export const SERVER_SETTINGS = { server: server.prefault({}) };
