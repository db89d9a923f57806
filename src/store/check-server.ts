import { type MongoClient, MongoServerError } from 'mongodb';
import { isUnavailable, throwCause } from './errors.ts';

const MONGODB_8_WIRE_VERSION = 25;

/** Throws, with words that follow the server's name, unless the server can do all that the store asks of it. */
export async function checkServer(client: MongoClient): Promise<void> {
  const { setName, msg, maxWireVersion } = await client.db('admin').command({ hello: 1 });
  if (!setName && msg !== 'isdbgrid') throw new Error('it is not a replica set, which transactions need');
  if (maxWireVersion < MONGODB_8_WIRE_VERSION) throw new Error('it is older than MongoDB 8.0');

  // The version does not prove that the command is turned on, so a write that matches nothing is tried.
  const { namespace } = client.db().collection('installation');
  try {
    await client.bulkWrite([{ namespace, name: 'deleteOne', filter: { noSuchField: true } }]).catch(throwCause);
  } catch (cause) {
    if (!(cause instanceof MongoServerError) || isUnavailable(cause) || cause.codeName === 'Unauthorized') throw cause;
    throw new Error(
      `it refuses bulkWrite (${cause.message}). If it was upgraded from 7.0, finish that with ` +
        'db.adminCommand({ setFeatureCompatibilityVersion: "8.0", confirm: true })',
      { cause },
    );
  }
}
