import { Api } from '../api/api.ts';
import { Problem } from '../api/problem.ts';
import type { SignInMethods } from '../api/types.ts';
import { tabStorage } from './storage.ts';

const TICKET = 'sign-in-ticket';
const DESTINATION = 'sign-in-destination';

const api = new Api('', () => {});

/** Takes the provider's answer out of the address bar, and puts back the page that the person was going to. */
function takeAnswer(): string | undefined {
  const answer = /^#sign-in=(.*)$/.exec(location.hash)?.[1];
  if (answer !== undefined) history.replaceState(history.state, '', tabStorage[DESTINATION] || '#/');
  return answer;
}

let answer = takeAnswer();

export const isComingBack = () => answer !== undefined;

export const readMethods = () => api.get<SignInMethods>('/v1/sign_in');

export async function goToProvider(): Promise<void> {
  const { url, ticket } = await api.ask<{ url: string; ticket: string }>('/v1/sign_in/start', {});
  Object.assign(tabStorage, { [TICKET]: ticket, [DESTINATION]: location.hash });
  location.assign(url);
}

/** Gives the person's key. */
export async function finishSigningIn(): Promise<string> {
  const body = { ticket: tabStorage[TICKET], answer };
  answer = undefined;
  delete tabStorage[TICKET];
  if (!body.ticket) throw new Problem('That sign-in was not started in this tab, at this address. Start again here.');
  return (await api.ask<{ key: string }>('/v1/sign_in/finish', body)).key;
}
