// Checks the chart, the alert rules and the dashboard's queries with their own tools.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { findOnPath, findProgram } from '../src/runtime/embedded/find-program.ts';
import { installOnce } from '../src/runtime/embedded/install-cache.ts';
import { unpackFromApt } from '../src/runtime/embedded/installers.ts';
import { readSettings } from '../src/runtime/settings.ts';

const runnerOf =
  ([program, ...first]) =>
  (...args) =>
    execFileSync(program, [...first, ...args], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

async function findHelm() {
  const spec = { title: 'Helm', executable: 'helm', condaPackage: 'kubernetes-helm', emulatedCpu: 'Nehalem' };
  return runnerOf((await findProgram({ ...spec, advice: 'Put it on the PATH.' }, { report: console.log })).command);
}

/** Debian's is unpacked and not installed, which would start a server. */
async function findPromtool() {
  const file = './usr/bin/promtool';
  const unpack = (dir) => unpackFromApt(dir, 'prometheus', [file]);
  return runnerOf([findOnPath('promtool') ?? join(await installOnce('promtool', unpack), file)]);
}

function checkChart(helm) {
  const given = [
    ...[
      'image.repository=registry.test/postrider',
      'image.tag=1',
      'existingSecret=keys',
      'temporal.address=temporal:7233',
    ],
    ...['env.POSTRIDER_RETENTION_DAYS=7', 'env.POSTRIDER_ENDPOINT_DEFAULTS.workflow_per=failure'],
    ...['serviceMonitor.enabled=true', 'serviceMonitor.keySecret.name=metrics'],
  ].flatMap((value) => ['--set', value]);
  helm('lint', '--strict', 'deploy/chart', ...given);
  assert.throws(() => helm('template', 'deploy/chart'), /is required/);
  const manifests = parseAllDocuments(helm('template', 'hooks', 'deploy/chart', ...given)).map((each) => each.toJS());
  const ofKind = (kind) => manifests.filter((each) => each?.kind === kind);
  const matching = (selector, labels) => Object.entries(selector).every(([name, value]) => labels[name] === value);
  assert.equal(ofKind('Deployment').length, 2);

  for (const { template } of ofKind('Deployment').map(({ spec }) => spec)) {
    const { labels } = template.metadata;
    const [container] = template.spec.containers;
    assert.equal(ofKind('Service').filter(({ spec }) => matching(spec.selector, labels)).length, 1);
    assert.equal(
      ofKind('PodDisruptionBudget').filter(({ spec }) => matching(spec.selector.matchLabels, labels)).length,
      1,
    );
    assert.ok(template.spec.securityContext.runAsNonRoot && container.securityContext.readOnlyRootFilesystem);
    const settings = readSettings(Object.fromEntries(container.env.map(({ name, value }) => [name, value])));
    assert.equal(settings.retentionMs, 7 * 86_400_000);
    assert.deepEqual(settings.endpointDefaults, { workflow_per: 'failure' });
  }
  const [{ spec: monitor }] = ofKind('ServiceMonitor');
  assert.ok(ofKind('Service').every(({ metadata }) => matching(monitor.selector.matchLabels, metadata.labels)));
}

function checkQueries(promtool) {
  promtool('test', 'rules', 'deploy/alert-rules.test.yml');
  const { panels } = JSON.parse(readFileSync('deploy/grafana-dashboard.json', 'utf8'));
  const rules = panels
    .flatMap(({ targets }) => targets)
    .map(({ expr }, index) => ({ record: `query:${index}`, expr: expr.replaceAll('$__rate_interval', '1m') }));
  const dir = mkdtempSync(join(tmpdir(), 'postrider-rules-'));
  try {
    writeFileSync(join(dir, 'rules.json'), JSON.stringify({ groups: [{ name: 'dashboard', rules }] }));
    promtool('check', 'rules', join(dir, 'rules.json'));
  } finally {
    rmSync(dir, { recursive: true });
  }
}

checkChart(await findHelm());
checkQueries(await findPromtool());
console.log("The chart, the alert rules and the dashboard's queries are in order.");
