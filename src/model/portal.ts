export interface LookFile {
  /** As a file's name ends, such as `.png`. */
  extension: string;
  bytes: Buffer;
}

/** How the operator has made the dashboard its own. */
export interface Look {
  logo: LookFile | undefined;
  accentColor: string | undefined;
  /** A file, or the names of fonts that customers' machines may have. */
  font: LookFile | string[] | undefined;
  helpUrl: string | undefined;
  /** Where requests come from, for customers' allow-lists. */
  sourceAddresses: string[];
}

export interface PortalSettings {
  look: Look;
  /** The fields of endpoints that only an operator may set. */
  lockedFields: string[];
  /** Whose pages may call the API with a portal token. */
  corsOrigins: string[];
}
