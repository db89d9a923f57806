/** A projection that keeps, of a row's tallies, those with these fields. */
export function talliesOf(fields: Record<string, string>) {
  const tests = Object.entries(fields).map(([name, value]) => ({ $eq: [`$$this.${name}`, { $literal: value }] }));
  return { tallies: { $filter: { input: '$tallies', cond: { $and: tests } } } };
}
