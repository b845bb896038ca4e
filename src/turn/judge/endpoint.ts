const SERVICE = 'https://api.typesafe.ai';
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

export interface EndpointChoice {
  /** From a contract, which anyone may have written. */
  baseUrl?: string;
  /** From the person or the program that calls, as a flag or an option. */
  chosenUrl?: string;
}

/**
 * Where to ask, and with which key. The key goes only to a server that the person named, or else to the service.
 * A contract may name a server on this machine, which gets no key; any other host needs the person's word.
 */
export function endpointFor(
  { baseUrl, chosenUrl }: EndpointChoice,
  env: NodeJS.ProcessEnv,
): { url: string; key?: string } | { outage: string } {
  const trusted = chosenUrl ?? (env.TYPESAFE_BASE_URL?.trim() || SERVICE);
  const written = chosenUrl ?? baseUrl ?? trusted;
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    return { outage: 'the base URL must be an HTTP or HTTPS address without a name or password in it' };
  // The SDK adds /v1 itself, and local servers print their address with it.
  const root = url.origin + url.pathname.replace(/\/(?:v1\/?)?$/, '');
  if (!URL.canParse(trusted) || url.origin !== new URL(trusted).origin) {
    if (LOOPBACK.test(url.hostname)) return { url: root };
    return { outage: `the contract names ${url.origin}, which gets nothing until TYPESAFE_BASE_URL names it too` };
  }
  const key = env.TYPESAFE_API_KEY?.trim() || undefined;
  return !key && url.origin === SERVICE ? { outage: 'TYPESAFE_API_KEY is not set' } : { url: root, key };
}
