import assert from 'node:assert/strict';
import { parseAllDocuments } from 'yaml';
import { readSettings } from '../../src/runtime/settings.ts';

/** Lints and renders the chart. Gives the containers of the API and of the worker. */
export function checkChart(helm, temporalAddress) {
  const given = [
    ...[
      'image.repository=registry.test/postrider',
      'image.tag=1',
      'existingSecret=keys',
      `temporal.address=${temporalAddress}`,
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
  return ofKind('Deployment').map(({ spec }) => spec.template.spec.containers[0]);
}
