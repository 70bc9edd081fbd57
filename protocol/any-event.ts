import * as z from 'zod';
import { EVENT_SCHEMAS, type EventSchema } from './events.js';

const schemas = Object.values(EVENT_SCHEMAS).map((build) => build());

export const agentEventSchema = z.discriminatedUnion('type', schemas as [EventSchema, ...EventSchema[]]);
