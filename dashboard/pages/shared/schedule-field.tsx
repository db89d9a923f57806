import { useState } from 'preact/hooks';
import { Problem } from '../../api/problem.ts';
import { count } from '../../text/format.ts';
import { readSchedule, writeSchedule } from '../../text/schedule.ts';
import { Input } from '../../ui/fields.tsx';
import { textOf } from '../../ui/form-values.ts';

const HOW = 'The wait after each failure, such as 10s, 5m, 2h. For no retries: none.';

function hintFor(text: string): string {
  const reading = readSchedule(text);
  if ('fault' in reading) return HOW;
  const { waits } = reading;
  return `Read as ${waits.length > 0 ? `${count(waits.length, 'retry', 'retries')}, after ${writeSchedule(waits)}` : 'no retries'}.`;
}

/** A schedule that exists cannot be emptied. A new one is left to the default. */
export function ScheduleField({ initial }: { initial?: number[] | null }) {
  const written = initial ? writeSchedule(initial) : '';
  const [text, setText] = useState(written);
  return (
    <Input
      name="retry_schedule"
      label="Retry schedule"
      initial={written}
      required={Boolean(initial)}
      placeholder={initial ? '10s, 5m, 2h or none' : 'Default'}
      hint={text === written ? HOW : hintFor(text)}
      onInput={(event) => setText(event.currentTarget.value)}
    />
  );
}

export function scheduleOf(form: FormData): number[] | undefined {
  const text = textOf(form, 'retry_schedule');
  if (!text) return undefined;
  const reading = readSchedule(text);
  if ('fault' in reading) throw new Problem(reading.fault, { field: 'retry_schedule' });
  return reading.waits;
}

export const describeSchedule = (waits: number[]) => (waits.length > 0 ? `After ${writeSchedule(waits)}` : 'None');
