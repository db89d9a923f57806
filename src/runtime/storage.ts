import { checkKeys } from '../engine/upkeep/encryption-key.ts';
import { Vault } from '../engine/vault.ts';
import { validate } from '../model/validate.ts';
import { openStore, type Store } from '../store/store.ts';
import { Cleanup } from './cleanup.ts';
import { lockDataDir } from './embedded/data-dir.ts';
import type { Report } from './embedded/find-program.ts';
import { keepRunning } from './embedded/keep-running.ts';
import { startMongo } from './embedded/mongodb.ts';
import { generatedEncryptionKey } from './generated-keys.ts';
import { encryptionKeys, type Settings } from './settings.ts';

async function findMongo({ mongoUri, dataDir: dir }: Settings, report: Report, cleanup: Cleanup) {
  if (mongoUri) {
    report('MongoDB: using the server that MONGODB_URI names');
    return { uri: mongoUri };
  }
  const first = await startMongo({ dir, report });
  const embedded = keepRunning(first, (signal) => startMongo({ dir, report, port: first.ports[0], signal }), report);
  cleanup.add(embedded.stop);
  return { uri: first.uri, embedded };
}

/** Opens the database, embedded unless `MONGODB_URI` names one, with keys that fit it. */
export async function openStorage(settings: Settings, report: Report, cleanup: Cleanup) {
  const { dataDir } = settings;
  const keys =
    settings.encryptionKeys ??
    validate(encryptionKeys, await generatedEncryptionKey(dataDir), `${dataDir}/encryption-key`);
  const vault = new Vault(keys);

  const { uri, embedded } = await findMongo(settings, report, cleanup);
  const store = await openStore(uri, vault.keyId).catch((cause) => {
    throw new Error(`Cannot use ${settings.mongoUri ? 'MONGODB_URI' : 'the embedded MongoDB'}: ${cause.message}`, {
      cause,
    });
  });
  cleanup.add(store.close);
  await checkKeys(store, vault);
  return { store, vault, embedded };
}

/** For a command that works on the database alone. */
export async function withStorage<Result>(
  settings: Settings,
  report: Report,
  work: (store: Store, vault: Vault) => Promise<Result>,
): Promise<Result> {
  const cleanup = new Cleanup();
  try {
    if (!settings.mongoUri) cleanup.add(await lockDataDir(settings.dataDir));
    const { store, vault } = await openStorage(settings, report, cleanup);
    return await work(store, vault);
  } finally {
    await cleanup.run();
  }
}
