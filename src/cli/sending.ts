import { type ApiOptions, connect } from './connect.ts';
import { printResult } from './output.ts';

const ROUTES = {
  status: 'GET /v1/sending',
  pause: 'POST /v1/sending/pause',
  resume: 'POST /v1/sending/resume',
} as const;

export async function run(command: keyof typeof ROUTES, options: ApiOptions): Promise<void> {
  const sending = await connect(options).request(ROUTES[command]);
  const paused = `All sending is paused, since ${sending.paused_at}. Events keep queueing.`;
  printResult(options, sending, sending.paused ? paused : 'Sending is on.');
}
