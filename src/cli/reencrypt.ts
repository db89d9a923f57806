import { reencrypt as reencryptAll } from '../engine/upkeep/encryption-key.ts';
import { readSettings } from '../runtime/settings.ts';
import { withStorage } from '../runtime/storage.ts';

export async function reencrypt(): Promise<void> {
  const count = await withStorage(readSettings(process.env), (line) => console.error(line), reencryptAll);
  console.log(`Re-encrypted ${count} records. Only the first key in POSTRIDER_ENCRYPTION_KEY is needed now.`);
}
