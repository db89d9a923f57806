/** What the promise gives, or undefined if that takes longer than `ms`. */
export function orLate<T>(promise: Promise<T>, ms: number): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    promise.then(resolve, reject).then(() => clearTimeout(timer));
  });
}
