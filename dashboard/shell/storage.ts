/** The browser's storage. In a frame that is denied it, values last until the page is left. */
function storage(area: 'sessionStorage' | 'localStorage') {
  let values: Record<string, string | undefined> = {};
  try {
    values = window[area] ?? values;
  } catch {}
  return values;
}

export const tabStorage = storage('sessionStorage');
export const lastingStorage = storage('localStorage');
