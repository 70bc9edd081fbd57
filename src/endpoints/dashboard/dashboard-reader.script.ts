import { parentPort, workerData } from 'node:worker_threads';
import { type QueryName, storeReader } from './store-reader.js';

const read = storeReader(workerData as string);
parentPort?.on('message', ([name, input]: [QueryName, never]) => parentPort?.postMessage(read(name, input)));
