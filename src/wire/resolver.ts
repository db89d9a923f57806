import { lookup, Resolver } from 'node:dns/promises';
import { orLate } from '../model/or-late.ts';

/** Gives every address of a name. Rejects with the code `ENOTFOUND` if the name does not exist. */
export type Resolve = (hostname: string) => Promise<string[]>;

/** Some name servers never answer a question for IPv6 addresses. */
const OTHER_FAMILY_PATIENCE_MS = 300;

/**
 * Asks DNS directly, because the system's look-up shares four threads with the whole process and a few slow names
 * would block every endpoint. The system is asked only after a prompt "no", for the hosts file and search domains.
 */
export function systemResolver(resolver = new Resolver({ timeout: 2500, tries: 2 })): Resolve {
  return async (hostname) => {
    const questions = [resolver.resolve4(hostname), resolver.resolve6(hostname)];
    try {
      await Promise.any(questions);
    } catch (error) {
      const slow = (error as AggregateError).errors.find(({ code }) => code === 'ETIMEOUT' || code === 'ESERVFAIL');
      if (slow) throw slow;
      return (await lookup(hostname, { all: true })).map(({ address }) => address);
    }
    const answers = questions.map((question) => orLate(question, OTHER_FAMILY_PATIENCE_MS).catch(() => undefined));
    return (await Promise.all(answers)).flatMap((addresses) => addresses ?? []);
  };
}
