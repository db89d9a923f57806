import { checkContents, checkOrder, checkProbes, checkRepeats } from './arrivals.ts';
import { checkFeed, checkNumbering } from './feed.ts';
import { checkLog } from './log.ts';
import { type AccountRecord, type Finding, groupBy } from './records.ts';

function summarise(subject: string, findings: Finding[]): string[] {
  return [...groupBy(findings, ({ rule }) => [rule])].map(
    ([rule, [first, ...more]]) =>
      `${rule}: ${subject}: ${first?.detail}${more.length > 0 ? ` (and ${more.length} more)` : ''}`,
  );
}

/** The judge of every scenario. It gives a line for each rule that the account or one of its endpoints broke. */
export function check(account: AccountRecord): string[] {
  return [
    ...summarise(account.name, [...checkNumbering(account), ...checkFeed(account)]),
    ...account.endpoints.flatMap((endpoint) =>
      summarise(
        `${account.name}/${endpoint.name}`,
        [checkContents, checkOrder, checkProbes, checkRepeats, checkLog].flatMap((rule) => [...rule(endpoint)]),
      ),
    ),
  ];
}
