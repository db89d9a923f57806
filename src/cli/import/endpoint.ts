import { unescape as unescapeQuery } from 'node:querystring';
import { changesTo, type Result, type Run, rateOf, type Throttled } from './run.ts';
import { pathOf, type SvixApi } from './svix-api.ts';

export interface SvixEndpoint extends Throttled {
  id: string;
  url: string;
  uid?: string | null;
  description?: string;
  disabled?: boolean;
  filterTypes?: string[] | null;
  eventTypes?: string[] | null;
  channels?: string[] | null;
  metadata?: object;
}

interface Headers {
  headers: Record<string, string>;
  sensitive: string[];
}

interface Script {
  code?: string | null;
  enabled?: boolean;
  variables?: object | null;
}

const ADVICE = {
  url: 'Have the customer give a public https:// URL, and enable it.',
  secret: 'Rotate its secret, give that to the customer, and enable it.',
  headers: 'Set the header with endpoint.patchHeaders, and run the import again to enable it.',
  script: 'Mend its transformation in the dashboard, and enable it.',
  other: 'Mend it in Svix, and run the import again.',
};

const settingsOf = (endpoint: SvixEndpoint) => ({
  uid: endpoint.uid ?? null,
  description: endpoint.description ?? '',
  filterTypes: [endpoint.eventTypes, endpoint.filterTypes].find((types) => types?.length) ?? null,
  channels: endpoint.channels?.length ? endpoint.channels : null,
  metadata: endpoint.metadata ?? {},
  throttleRate: rateOf(endpoint),
});

const keyBytesOf = (secret: string) => Buffer.from(secret.replace(/^whsec_/, ''), 'base64');

async function detailsOf(api: SvixApi, path: string) {
  const { key } = await api.get<{ key: string }>(`${path}/secret`);
  const { headers, sensitive } = await api.get<Headers>(`${path}/headers`);
  const { code = null, enabled = false, variables } = (await api.getIfThere<Script>(`${path}/transformation`)) ?? {};
  return {
    secret: key,
    headers,
    sensitive,
    script: { code, enabled },
    hasVariables: Object.keys(variables ?? {}).length > 0,
  };
}
type Details = Awaited<ReturnType<typeof detailsOf>>;

/** Svix sends a password in a URL as a header, and we take it only as one. */
function withoutPassword(text: string): { url: string; login?: Record<string, string> } {
  const url = URL.parse(text);
  if (!url?.username && !url?.password) return { url: text };
  const encoded = Buffer.from(unescapeQuery(`${url.username}:${url.password}`)).toString('base64');
  return { url: text.replace(/\/\/[^/?#]*@/, '//'), login: { Authorization: `Basic ${encoded}` } };
}

/** Brings one endpoint here in line with Svix's. It is never enabled while anything that it needs is missing. */
class EndpointCopy {
  readonly #path: string;
  #isWritten = false;
  #isIncomplete = false;

  constructor(
    private readonly run: Run,
    private readonly app: string,
    private readonly source: SvixEndpoint,
  ) {
    this.#path = pathOf('app', app, 'endpoint', source.id);
  }

  async copy(present: SvixEndpoint | undefined): Promise<Result> {
    const { url, login } = withoutPassword(this.source.url);
    const read = await detailsOf(this.run.source, this.#path);
    const wanted = { ...read, headers: { ...read.headers, ...login } };
    if (wanted.hasVariables && wanted.script.enabled) this.#report('Its transformation has variables.', ADVICE.script);
    if (!present) return this.#create(url, wanted);

    const details = await detailsOf(this.run.target, this.#path);
    await this.#update(present, details, url, wanted);
    // One that has been mended by hand, and is in use, is not switched off again.
    if (Boolean(this.source.disabled) !== present.disabled && (this.source.disabled || !this.#isIncomplete))
      await this.#write('PATCH', '', { disabled: Boolean(this.source.disabled) }, ADVICE.url);
    return this.#isWritten ? 'updated' : 'unchanged';
  }

  async #create(url: string, wanted: Details): Promise<Result> {
    const { run, source } = this;
    const list = pathOf('app', this.app, 'endpoint');
    const bare = { id: source.id, url, ...settingsOf(source), disabled: true };
    const { secret, headers, sensitive, script } = wanted;
    if (run.isDry && !/^https:/i.test(url)) this.#report('Its URL is not https://.', ADVICE.url);
    // Most take one call. The others are made disabled, and given one part after another.
    const isSimple = sensitive.length === 0 && !script.code && !this.#isIncomplete;
    if (isSimple && !(await run.write('POST', list, { ...bare, secret, headers, disabled: Boolean(source.disabled) })))
      return 'created';

    const refusal = await run.write('POST', list, bare);
    if (refusal) {
      this.#report(`It was left out. ${refusal.message}`, ADVICE.other);
      return 'left out';
    }
    await this.#update({ ...source, url }, undefined, url, wanted);
    if (!source.disabled && !this.#isIncomplete) await this.#write('PATCH', '', { disabled: false }, ADVICE.url);
    return 'created';
  }

  /** `details` is undefined if it has only just been made. */
  async #update(present: SvixEndpoint, details: Details | undefined, url: string, wanted: Details): Promise<void> {
    const { headers = {}, sensitive = [], script = { code: null, enabled: false } } = details ?? {};
    const settings = changesTo(settingsOf(present), settingsOf(this.source));
    if (settings) await this.#write('PATCH', '', settings, ADVICE.other);
    if (present.url !== url) await this.#write('PATCH', '', { url }, ADVICE.url);
    if (!details || !keyBytesOf(details.secret).equals(keyBytesOf(wanted.secret)))
      await this.#write(
        'POST',
        '/secret/rotate',
        { key: wanted.secret, ...(!details && { gracePeriodSeconds: 0 }) },
        ADVICE.secret,
      );

    const isIn = (names: string[], name: string) => names.some((each) => each.toLowerCase() === name.toLowerCase());
    const presentNames = [...Object.keys(headers), ...sensitive];
    const wantedNames = [...Object.keys(wanted.headers), ...wanted.sensitive];
    const deleteHeaders = presentNames.filter((name) => !isIn(wantedNames, name));
    const changed = changesTo(headers, wanted.headers);
    if (changed || deleteHeaders.length > 0)
      await this.#write('PATCH', '/headers', { headers: changed ?? {}, deleteHeaders }, ADVICE.other);
    for (const name of wanted.sensitive.filter(
      (each) => !isIn([...presentNames, ...Object.keys(wanted.headers)], each),
    ))
      this.#report(`Svix withholds the value of its header ${name}.`, ADVICE.headers);

    if (changesTo(script, wanted.script)) await this.#write('PATCH', '/transformation', wanted.script, ADVICE.script);
  }

  async #write(method: string, part: string, body: object, advice: string): Promise<void> {
    const refusal = await this.run.write(method, this.#path + part, body);
    if (refusal) this.#report(refusal.message, advice);
    else this.#isWritten = true;
  }

  #report(problem: string, advice: string): void {
    this.#isIncomplete = true;
    this.run.problems.push({ about: `${this.app} ${this.source.id}`, problem, advice });
  }
}

export const copyEndpoint = (run: Run, app: string, source: SvixEndpoint, present: SvixEndpoint | undefined) =>
  new EndpointCopy(run, app, source).copy(present);
