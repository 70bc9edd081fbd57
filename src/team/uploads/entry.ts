import type { RunContext } from '../../runs/context.js';
import { repositoryOf } from '../../store/repository.js';
import { teamAddress } from '../database/address.js';
import { sharedIdentity } from '../repository.js';
import type { OutboxEntry } from './outbox.js';

export function outboxEntry({ env, cwd }: RunContext, run: string): OutboxEntry {
  return { run, team: teamAddress(env).name, repository: sharedIdentity(repositoryOf(cwd).identity) };
}
