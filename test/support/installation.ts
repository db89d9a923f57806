import { randomBytes } from 'node:crypto';
import { MongoClient } from 'mongodb';
import { inject } from 'vitest';

export const ADMIN_KEY = 'the-admin-key-of-the-tests';

export const newEncryptionKey = () => randomBytes(32).toString('base64');

/** Emptied databases. Making the collections and indexes anew would take seconds for each file. */
const spare = [];

/** The settings of an installation with an empty database on the shared servers, and a way to look into it. */
export function newInstallation(overrides = {}, { mayBeUsed = false } = {}) {
  const name = (mayBeUsed && spare.pop()) || `test_${randomBytes(6).toString('hex')}`;
  const uri = inject('mongoUri').replace(/^(mongodb[^/]*\/\/[^/]+)\/?[^?]*/, `$1/${name}`);
  // As the service reads. Otherwise a test could see a commit that the service does not see yet, and run ahead of it.
  const client = new MongoClient(uri, { promoteBuffers: true, readConcernLevel: 'majority' });
  const db = client.db();
  return {
    db,
    env: {
      MONGODB_URI: uri,
      TEMPORAL_ADDRESS: inject('temporalAddress'),
      POSTRIDER_PORT: '0',
      POSTRIDER_ADMIN_KEY: ADMIN_KEY,
      POSTRIDER_ENCRYPTION_KEY: newEncryptionKey(),
      POSTRIDER_ALLOW_DESTINATIONS: '127.0.0.0/8,::1/128',
      ...overrides,
    },

    /** The collections in which the text stands anywhere, binary fields included. */
    async collectionsHolding(text) {
      const holding = [];
      for (const collection of await db.collections()) {
        const documents = await collection.find({}, { raw: true }).toArray();
        if (documents.some((bytes) => Buffer.from(bytes).includes(text))) holding.push(collection.collectionName);
      }
      return holding;
    },

    async drop() {
      if (!mayBeUsed) await db.dropDatabase();
      for (const collection of await db.collections()) {
        const isCapped = collection.collectionName === 'system.profile';
        await (isCapped ? collection.drop() : collection.deleteMany({}));
      }
      if (mayBeUsed) spare.push(name);
      await client.close();
    },
  };
}
