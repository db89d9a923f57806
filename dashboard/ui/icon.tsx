const PATHS = {
  chart: 'M5 20v-8M12 20V4M19 20V9',
  endpoint: 'M2 12h10M9 9l3 3-3 3M7 6.5a8 8 0 1 1 0 11',
  send: 'M21 3L3 10l7 4 4 7zM21 3L10 14',
  event: 'M14 2L5 13h6l-1 9 9-11h-6z',
  bell: 'M4 17h16l-2-3v-4a6 6 0 0 0-12 0v4zM10 21h4',
  pulse: 'M2 12h5l3-7 4 14 3-7h5',
  people: 'M8 8a4 4 0 1 0 8 0 4 4 0 0 0-8 0M4 21c1-7 15-7 16 0',
  tag: 'M3 3h9l9 9-9 9-9-9zM8 8h.01',
  key: 'M4 16a4 4 0 1 0 8 0 4 4 0 0 0-8 0M11 13l9-9M16 8l3 3',
  history: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7v5l3 2',
  book: 'M5 3h14v18H5zM9 8h6M9 12h6M9 16h3',
  theme: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18M12 9l6-3M12 14l8-4M12 19l9-5',
  leave: 'M10 4H4v16h6M10 12h11M17 8l4 4-4 4',
  more: 'M4.5 12h1M11.5 12h1M18.5 12h1',
  close: 'M6 6l12 12M18 6L6 18',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  check: 'M4 13l5 5L20 7',
  plus: 'M12 5v14M5 12h14',
  warning: 'M12 3L2 20h20zM12 10v4M12 17h.01',
  info: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 11v5M12 8h.01',
  outside: 'M8 16L18 6M10 6h8v8',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
