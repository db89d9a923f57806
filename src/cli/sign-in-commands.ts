import type { Command } from 'commander';
import { examples, urlOption, wholeNumberFrom } from './command-parts.ts';

export function addSignInCommands(program: Command): void {
  const load = () => import('./login.ts');
  program
    .command('login')
    .description('sign in as yourself, with single sign-on, for 8 hours')
    .addOption(urlOption())
    .option('--no-browser', 'only print the address to open')
    .option(
      '--port <port>',
      'the port of 127.0.0.1 that the browser comes back to, for an SSH tunnel',
      wholeNumberFrom(1),
    )
    .addHelpText('after', examples('login --url https://webhooks.example.com'))
    .action(async (options) => (await load()).login(options));
  program
    .command('logout')
    .description('end your sign-in')
    .addOption(urlOption())
    .action(async (options) => (await load()).logout(options));
}
