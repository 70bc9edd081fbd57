import * as z from 'zod';
import { askSupervisor } from '../../../bridges/kit/hook-socket.js';
import { serverSocket } from './address.js';

const PATIENCE_MS = 5000;

const statusSchema = z.object({
  url: z.string(),
  pid: z.int(),
  version: z.string(),
  needsToken: z.boolean().default(false),
});

export type ServerStatus = z.infer<typeof statusSchema>;

/** The server that is running for this data folder, if any. */
export async function findServer(home: string): Promise<ServerStatus | undefined> {
  return statusSchema.safeParse(await askSupervisor(serverSocket(home), { request: 'status' }, PATIENCE_MS)).data;
}
