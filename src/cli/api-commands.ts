import { type Command, InvalidArgumentError, Option } from 'commander';

function wholeNumberFrom(least: number) {
  return (text: string) => {
    if (!/^\d{1,15}$/.test(text) || Number(text) < least) {
      throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
    }
    return Number(text);
  };
}

/** A command that calls the API. */
const apiCommand = (parent: Command, usage: string, description: string) =>
  parent
    .command(usage)
    .description(description)
    .optionsGroup('Service:')
    .addOption(new Option('--url <url>', 'by default the local service').env('POSTRIDER_URL'))
    .addOption(new Option('--key <key>', "by default the local service's admin key").env('POSTRIDER_KEY'))
    .addOption(new Option('--account <id>', 'the account that the admin key acts on').env('POSTRIDER_ACCOUNT'))
    .optionsGroup('Options:')
    .option('--json', 'print JSON, one value a line');

const listCommand = (parent: Command, description: string, usage = 'list') =>
  apiCommand(parent, usage, description).option('--limit <count>', 'the most rows to show', wholeNumberFrom(1), 50);

const examples = (...lines: string[]) => `\nExamples:\n${lines.map((line) => `  postrider ${line}`).join('\n')}`;

function addPublish(program: Command): void {
  const fileOption = new Option('--file <path>', 'a JSON Lines file of {"type", "data", ...}; - is standard input');
  apiCommand(program, 'publish [type]', 'publish one event, or a file of events in order')
    .option('--data <json>', "the event's data, kept byte for byte")
    .addOption(new Option('--data-file <path>', 'the same, from a file; - is standard input').conflicts('data'))
    .option('--text <line>', 'one line in words, for batches')
    .option('--occurred-at <time>', 'ISO 8601 with a zone; by default now')
    .option('--ordering-key <key>', 'endpoints with order per key keep order within it')
    .option('--endpoint <id>', 'send it to this endpoint only')
    .addOption(fileOption.conflicts(['data', 'dataFile', 'text', 'occurredAt', 'orderingKey', 'endpoint']))
    .option('--skip-bad-lines', 'publish the good lines of a file that has bad ones')
    .option('--idempotency-key <key>', "a repeat with this key adds nothing; a file's default is its digest")
    .addHelpText('after', examples(`publish order.created --data '{"id": 1042}'`, 'publish --file events.jsonl'))
    .action(async (type, options) => (await import('./publish.ts')).publish(type, options));
}

function addEndpoints(program: Command): void {
  const endpoints = program
    .command('endpoints')
    .description('list, change, pause, resume, retry, test and replay endpoints');
  const load = () => import('./endpoints.ts');
  listCommand(endpoints, 'list endpoints, newest first')
    .addOption(new Option('--status <status>', 'only these').choices(['active', 'paused']))
    .option('--failing', 'only enabled ones that are failing')
    .option('--all-accounts', 'of every account (admin key)')
    .action(async (options) => (await load()).list(options));
  apiCommand(endpoints, 'set <id>', 'change how it keeps order, and what it does in an outage')
    .addOption(
      new Option('--ordered <how>', '"key" keeps order for each ordering key').choices(['true', 'key', 'false']),
    )
    .addOption(new Option('--on-exhausted <what>', 'when retries run out').choices(['probe', 'pause', 'continue']))
    .option('--probe-seconds <seconds>', 'between the tries of a held delivery', wholeNumberFrom(1))
    .option('--abandon-after-days <days>', 'of failing, or "never"')
    .addHelpText('after', examples('endpoints set we_... --on-exhausted probe --abandon-after-days 7'))
    .action(async (id, options) => (await load()).set(id, options));
  listCommand(endpoints, 'list the ordering keys that a failed delivery holds up', 'blocked-keys <id>').action(
    async (id, options) => (await load()).blockedKeys(id, options),
  );
  apiCommand(endpoints, 'pause <id>', 'stop sending; events keep queueing').action(async (id, options) =>
    (await load()).pause(id, options),
  );
  apiCommand(endpoints, 'resume <id>', 'send what was held, then the backlog')
    .addOption(new Option('--from <where>', '"now" skips all that waits').choices(['stopped', 'now']))
    .action(async (id, options) => (await load()).resume(id, options));
  apiCommand(endpoints, 'retry <id>', 'try all its retrying deliveries now').action(async (id, options) =>
    (await load()).retry(id, options),
  );
  apiCommand(endpoints, 'test <id>', 'send one signed test now; exits 1 unless it is delivered')
    .option('--type <type>', "send this catalogue type's example")
    .action(async (id, options) => (await load()).test(id, options));
  apiCommand(endpoints, 'replay <id>', "queue a span's events again, oldest first")
    .requiredOption('--since <time>', 'inclusive; ISO 8601 with a zone')
    .option('--until <time>', 'exclusive')
    .addOption(
      new Option('--only <which>', 'by default undelivered').choices(['undelivered', 'missed', 'failed', 'all']),
    )
    .option('--dry-run', 'count them, and queue nothing')
    .addHelpText('after', examples('endpoints replay we_... --since 2026-10-27T00:00:00Z'))
    .action(async (id, options) => (await load()).replay(id, options));
}

function addDeliveries(program: Command): void {
  const deliveries = program.command('deliveries').description('read the delivery log, and retry or skip a delivery');
  const load = () => import('./deliveries.ts');
  listCommand(deliveries, 'list deliveries, newest first')
    .option('--endpoint <id>', 'to this endpoint')
    .option('--event <id>', 'of this event')
    .option('--status <status>', 'pending, retrying, held, sent, failed or skipped')
    .option('--since <time>', 'inclusive; ISO 8601 with a zone')
    .option('--until <time>', 'exclusive')
    .action(async (options) => (await load()).list(options));
  apiCommand(deliveries, 'show <id>', 'show a delivery and its attempts').action(async (id, options) =>
    (await load()).show(id, options),
  );
  apiCommand(deliveries, 'retry <id>', 'try it now').action(async (id, options) =>
    (await load()).act('retry', id, options),
  );
  apiCommand(deliveries, 'skip <id>', 'end it, so that the next can go').action(async (id, options) =>
    (await load()).act('skip', id, options),
  );
}

function addAccounts(program: Command): void {
  const accounts = program.command('accounts').description("change an account's settings");
  apiCommand(accounts, 'notify [addresses...]', "show or set who is mailed about its endpoints' outages")
    .option('--nobody', 'remove all addresses')
    .action(async (addresses, options) => (await import('./accounts.ts')).notify(addresses, options));
}

function addPortalSessions(program: Command): void {
  const sessions = program.command('portal-sessions').description("list and end the links to an account's dashboard");
  const load = () => import('./portal-sessions.ts');
  listCommand(sessions, 'list the links that still open, newest first').action(async (options) =>
    (await load()).list(options),
  );
  apiCommand(sessions, 'revoke [id]', 'end one link, or all of them')
    .option('--all', "end all of the account's links")
    .addHelpText('after', examples('portal-sessions revoke --all --account acme'))
    .action(async (id, options) => (await load()).revoke(id, options));
}

function addListen(program: Command): void {
  apiCommand(program, 'listen', "follow the account's events and post them, signed, to your own machine")
    .requiredOption('--forward <url>', 'where to post them')
    .option('--events <types>', 'only these, with commas between; order.* matches a prefix')
    .option('--after <id>', 'start after this feed id; by default from now', wholeNumberFrom(0))
    .option('--format <format>', 'event (the default), raw or batch')
    .option('--signature <form>', 'timestamped (the default; sha256 for batch), sha256, standard, svix or ed25519')
    .addOption(new Option('--secret <secret>', 'by default one derived from the key').env('WEBHOOK_SECRET'))
    .addHelpText('after', examples('listen --forward http://localhost:3000/hooks'))
    .action(async (options) => (await import('./listen.ts')).listen(options));
}

export function addApiCommands(program: Command): void {
  for (const add of [addPublish, addEndpoints, addDeliveries, addAccounts, addPortalSessions, addListen]) add(program);
}
