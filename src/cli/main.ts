#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import manifest from '#package' with { type: 'json' };
import { addApiCommands } from './api-commands.ts';
import { EXIT, reportFailure } from './failure.ts';
import { addFleetCommands } from './fleet-commands.ts';
import { addOperatorCommands } from './operator-commands.ts';
import { addSignInCommands } from './sign-in-commands.ts';

const program = new Command('postrider')
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride()
  .addHelpText(
    'after',
    `
Exit codes:
  0  done
  ${EXIT.failed}  refused or failed
  ${EXIT.usage}  the command line is wrong
  ${EXIT.unreachable}  the service did not answer, or is unavailable`,
  );

// Commands load their code when they run, so that the others start quickly.
program
  .command('serve')
  .description('run the API, the dashboard and the worker; settings come from the environment')
  .addOption(new Option('--only <role>', 'run one role alone').choices(['api', 'worker']))
  .action(async (options) => (await import('./serve.ts')).serve(options));

addSignInCommands(program);
addApiCommands(program);
addFleetCommands(program);
addOperatorCommands(program);

program
  .command('reencrypt')
  .description('encrypt all stored secrets under the first key in POSTRIDER_ENCRYPTION_KEY')
  .action(async () => (await import('./reencrypt.ts')).reencrypt());

program
  .command('restored')
  .description('after restoring a backup, and before starting: make sure that no event number is used twice')
  .action(async () => (await import('./restored.ts')).restored());

try {
  await program.parseAsync();
} catch (error) {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT.usage;
  else process.exit(reportFailure(error as Error));
}
