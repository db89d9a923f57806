import { useLayoutEffect, useState } from 'preact/hooks';
import { type Query, withQuery } from '../text/query-string.ts';

/** Where the user is. It lives in the fragment, so the server has one page to serve and sees none of it. */
export function currentPlace() {
  const [path, search] = location.hash.slice(1).split('?');
  const query: Partial<Record<string, string>> = Object.fromEntries(new URLSearchParams(search));
  return { path: path || '/', query };
}

/** A link that stays in the account which the operator is looking at. */
export const href = (path: string, query?: Query) =>
  `#${withQuery(path, { account: currentPlace().query.account, ...query })}`;

export const go = (path: string, query?: Query) => location.assign(href(path, query));

export function changeQuery(change: Query): void {
  const { path, query } = currentPlace();
  location.replace(href(path, { ...query, ...change }));
}

/** One of a page's views, such as its tabs. The first is the default. Another view starts on its first page. */
export function useView<View extends string>(labels: Record<View, string>) {
  const views = Object.keys(labels) as View[];
  const { query } = usePlace();
  return {
    labels,
    value: (views.find((each) => each === query.view) ?? views[0]) as View,
    onChange: (view: View) => changeQuery({ view: view !== views[0] && view, page: null }),
  };
}

export function usePlace() {
  const [, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return currentPlace();
}
