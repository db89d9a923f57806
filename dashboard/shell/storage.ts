type Values = Record<string, string | undefined>;

/** The browser's storage, unless it is denied, as it may be to a frame. */
function storage(area: 'sessionStorage' | 'localStorage'): Values | undefined {
  try {
    return window[area] ?? undefined;
  } catch {
    return undefined;
  }
}

export const isStorageDenied = !storage('sessionStorage');

// Without storage, values last until the page is left.
export const tabStorage: Values = storage('sessionStorage') ?? {};
export const lastingStorage: Values = storage('localStorage') ?? {};
