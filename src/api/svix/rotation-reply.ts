/** The first version of Svix's clients that reads a body from a rotation. Some earlier ones throw if they get one. */
const READS_BODY = { major: 2, minor: 7 };

export function wantsRotationBody(userAgent: string): boolean {
  const version = /^svix-libs\/(\d+)\.(\d+)/.exec(userAgent);
  return !version || (Number(version[1]) - READS_BODY.major || Number(version[2]) - READS_BODY.minor) >= 0;
}
