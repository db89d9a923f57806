import { resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';

export type Options = ReturnType<typeof readOptions>;

interface Flags {
  rounds?: number;
  seconds?: number;
  quick?: boolean;
  json?: string;
  profile?: string;
  patience?: number;
  hanging?: number;
  crowd?: number;
  against?: string;
  only?: Role[];
}

/** `other` is the Postrider of `--against`, and `native` is BullMQ on native Redis. */
const ROLES = ['postrider', 'other', 'bullmq', 'native', 'textbook'] as const;
export type Role = (typeof ROLES)[number];

function roles(text: string): Role[] {
  const names = text.split(',').map((name) => name.trim()) as Role[];
  if (!names.every((name) => ROLES.includes(name))) throw new InvalidArgumentError(`There are: ${ROLES.join(', ')}.`);
  return names;
}

function count(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1 to 999.');
  return Number(text);
}

/** `groups` gives the names of each group's scenarios. */
export function readOptions(groups: Record<string, string[]>) {
  const listing = Object.entries(groups).map(([group, names]) => `  ${group}: ${names.join(' ')}`);
  const command = new Command('npm run bench --')
    .argument('[names...]', 'groups or scenarios', ['fast', 'default', 'neighbours'])
    .option('--rounds <n>', 'rounds after the warm-up (default: 3)', count)
    .option('--seconds <n>', 'how long a measurement should last (default: 3)', count)
    .option('--patience <seconds>', 'when to give up reaching a crowd slowly (default: 20)', count)
    .option('--crowd <accounts>', 'a smaller crowd (default: 2000)', count)
    .option(
      '--hanging <accounts>',
      'how many accounts have requests that hang (default: 79, or 16 with workflows)',
      count,
    )
    .option('--against <folder or commit>', 'also measure that build of Postrider, as the contender `other`')
    .option('--only <contenders>', `measure only these, with commas between: ${ROLES.join(',')}`, roles)
    .option('--quick', 'tiny sizes and one round: shows that it runs, not how fast')
    .option('--json <file>', 'also write every sample there')
    .option('--profile <dir>', 'write a CPU profile of each Postrider process there')
    .addHelpText('after', `\nGroups and their scenarios:\n${listing.join('\n')}`)
    .parse();
  const {
    rounds,
    seconds,
    quick = false,
    json,
    profile,
    patience,
    crowd,
    hanging,
    against,
    only,
  } = command.opts<Flags>();
  const names = (command.processedArgs[0] as string[]).flatMap((name) => groups[name] ?? name);
  const unknown = names.find((name) => !Object.values(groups).flat().includes(name));
  if (unknown) command.error(`There is no group or scenario "${unknown}". There are:\n${listing.join('\n')}`);
  if (only?.includes('other') && !against) command.error('The contender "other" needs --against.');

  return {
    scenarios: [...new Set(names)],
    quick,
    rounds: rounds ?? (quick ? 1 : 3),
    seconds: seconds ?? (quick ? 0.5 : 3),
    patienceMs: (patience ?? (quick ? 3 : 20)) * 1000,
    /** The endpoints of an ordinary scenario, and of one about having many. */
    few: quick ? 2 : 8,
    many: quick ? 20 : 500,
    /** The accounts of a crowd, which have one endpoint each. */
    crowd: crowd ?? (quick ? 20 : 2000),
    hangingAccounts: hanging ?? (quick ? 4 : undefined),
    against,
    roles: only ?? ROLES.filter((role) => role !== 'other' || against),
    jsonFile: json,
    profileDir: profile && resolve(profile),
  };
}
