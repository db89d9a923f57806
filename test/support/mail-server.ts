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

/** An SMTP server on loopback. While `isDown` it turns connections away, and it has no mailbox called `nobody`. */
export async function startMailServer() {
  const state = { mails: [], isDown: false, turnedAway: 0 };
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onConnect: (_, done) =>
      done(state.isDown && ++state.turnedAway ? Object.assign(new Error('Down.'), { responseCode: 421 }) : null),
    onAuth: ({ username, password }, _, done) =>
      done(password === 'p@ss' ? null : new Error('Wrong.'), { user: username }),
    onRcptTo: ({ address }, _, done) => done(address.startsWith('nobody@') ? new Error('No such mailbox.') : null),
    async onData(stream, { envelope }, done) {
      const [head, ...body] = (await text(stream)).split('\r\n\r\n');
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
    url: `smtp://user:p%40ss@127.0.0.1:${server.server.address().port}`,
    close: () => server.close(),
  });
}
