import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';

const unfold = (quotedPrintable) =>
  decodeURIComponent(
    quotedPrintable
      .replaceAll('=\r\n', '')
      .replaceAll('%', '%25')
      .replace(/=([0-9A-F]{2})/g, '%$1'),
  );

const refusal = (reply) =>
  reply && Object.assign(new Error(reply.slice(4)), { responseCode: Number(reply.slice(0, 3)) });

/**
 * An SMTP server on loopback, without TLS. While `isDown` it turns connections away, and it has no mailbox called
 * `nobody`. `refusals` holds, by address, the replies to give first, at `RCPT TO` or, under `DATA <address>`, at the end.
 */
export async function startMailServer() {
  const state = { mails: [], isDown: false, turnedAway: 0, logins: 0, refusals: {} };
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onConnect: (_, done) =>
      done(state.isDown && ++state.turnedAway ? Object.assign(new Error('Down.'), { responseCode: 421 }) : null),
    onAuth: ({ username, password }, _, done) =>
      done(++state.logins && password === 'p@ss' ? null : new Error('Wrong.'), { user: username }),
    onRcptTo: ({ address }, _, done) =>
      done(address.startsWith('nobody@') ? new Error('No such mailbox.') : refusal(state.refusals[address]?.shift())),
    async onData(stream, { envelope }, done) {
      const [head, ...body] = (await text(stream)).split('\r\n\r\n');
      const refused = refusal(state.refusals[`DATA ${envelope.rcptTo[0].address}`]?.shift());
      if (refused) return done(refused);
      const content = body.join('\r\n\r\n');
      state.mails.push({
        to: envelope.rcptTo.map(({ address }) => address),
        head: head.replace(/\r\n\s+/g, ' '),
        text: head.includes('quoted-printable') ? unfold(content) : content,
      });
      done();
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(state, {
    url: `smtp://user:p%40ss@127.0.0.1:${server.server.address().port}?requireTLS=false`,
    close: () => server.close(),
  });
}
