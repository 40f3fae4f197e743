import { reservePort } from '../support/ports.ts';

/** Stands in for a container network: each port of each host is a port of its own on loopback. */
export class Network {
  readonly hosts = new Set<string>();
  readonly #ports = new Map<string, Promise<number>>();

  portOf(host: string, port: number | string): Promise<number> {
    if (!this.#ports.has(`${host}:${port}`)) this.assign(host, port, reservePort());
    return this.#ports.get(`${host}:${port}`);
  }

  assign(host: string, port: number | string, local: number | Promise<number>): void {
    this.#ports.set(`${host}:${port}`, Promise.resolve(local));
  }

  async urlOf(host: string, port: number): Promise<string> {
    return `http://127.0.0.1:${await this.portOf(host, port)}`;
  }

  /** Rewrites each `host:port` whose host is in `hosts`. */
  async localize(text: string): Promise<string> {
    const address = /([\w-]+):(\d+)\b/g;
    const local = new Map<string, string>();
    for (const [whole, host, port] of text.matchAll(address))
      if (this.hosts.has(host)) local.set(whole, `127.0.0.1:${await this.portOf(host, port)}`);
    return text.replace(address, (whole) => local.get(whole) ?? whole);
  }
}
