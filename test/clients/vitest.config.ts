import { defineConfig } from 'vitest/config';
import usual from '../../vitest.config.ts';

// The time is for a first run, which downloads.
export default defineConfig({ test: { ...usual.test, include: ['test/clients/*.check.ts'], testTimeout: 600_000 } });
