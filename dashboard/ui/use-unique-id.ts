import { useState } from 'preact/hooks';
import { randomName } from '../text/random-name.ts';

/** Preact's `useId` can repeat an id in a field that appears after its form has rendered again. */
export const useUniqueId = () => useState(randomName)[0];
