import supertest from 'supertest';
import type { Site } from './deployments.ts';
import { unique } from './scratch.ts';
import { openStream } from './stream.ts';

export const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

export const POST = { type: 'job.failed', title: 'Backup failed', group_key: 'backup' };

/** Each call goes to the next replica, as a load balancer would send it. */
function inTurn(urls: string[]) {
  let turn = 0;
  return () => urls[turn++ % urls.length];
}

/** Sends supertest requests under /api/v1 with one credential. */
export class Caller {
  protected readonly nextApi: () => string;

  constructor(
    readonly site: Site,
    readonly headers: Record<string, string> = {},
  ) {
    this.nextApi = inTurn(site.apis);
  }

  get(path: string, query: object = {}) {
    return supertest(this.nextApi()).get(`/api/v1${path}`).query(query).set(this.headers);
  }

  post(path: string, body?: object) {
    return supertest(this.nextApi()).post(`/api/v1${path}`).set(this.headers).send(body);
  }

  put(path: string, body?: object) {
    return supertest(this.nextApi()).put(`/api/v1${path}`).set(this.headers).send(body);
  }

  patch(path: string, body?: object) {
    return supertest(this.nextApi()).patch(`/api/v1${path}`).set(this.headers).send(body);
  }

  delete(path: string) {
    return supertest(this.nextApi()).delete(`/api/v1${path}`).set(this.headers);
  }
}

export class Agent extends Caller {
  readonly #nextIngest: () => string;

  constructor(
    site: Site,
    readonly record: { id: string; name: string; slug: string; fleet: string; token: string },
  ) {
    super(site, bearer(record.token));
    this.#nextIngest = inTurn(site.ingests);
  }

  /** A POST to ingest with no body yet. */
  ingest(path: string) {
    return supertest(this.#nextIngest()).post(`/api/v1${path}`).set(this.headers);
  }

  posts(fields: object = {}) {
    return this.ingest('/notifications').send({ ...POST, ...fields });
  }

  /** Posts, and returns the card. */
  async reports(fields: object = {}) {
    const { status, body, text } = await this.posts(fields);
    if (status !== 200 && status !== 201) throw new Error(`A post got ${status}: ${text}`);
    return body;
  }

  postsBatch(items: unknown[]) {
    return this.ingest('/ingest/notifications').send({ items });
  }

  resolves(group_key = POST.group_key) {
    return this.ingest('/ingest/resolve').send({ group_key });
  }
}

export class Reader extends Caller {
  /** Every card that matches, through all the pages. */
  cards = async (query: object = {}) => {
    const cards = [];
    let cursor: string | undefined;
    do {
      const { body } = await this.get('/notifications', { limit: 200, ...query, cursor }).expect(200);
      cards.push(...body.items);
      cursor = body.next_cursor ?? undefined;
    } while (cursor);
    return cards;
  };

  facets = async (query: object = {}) => (await this.get('/notifications/facets', query).expect(200)).body;

  triages(card: { id: string }, action: string, body?: object) {
    return this.post(`/notifications/${card.id}/${action}`, body);
  }

  stream(lastId?: string) {
    return openStream(this.nextApi(), { ...this.headers, ...(lastId && { 'last-event-id': lastId }) });
  }
}

export class Admin extends Reader {
  static async signIn(site: Site) {
    if (!site.password) return new Admin(site);
    const { headers } = await new Caller(site).post('/session', { password: site.password }).expect(204);
    return new Admin(site, { cookie: headers['set-cookie'][0].split(';')[0] });
  }

  async addAgent(fields: object = {}) {
    const { body } = await this.post('/agents', { name: unique('agent'), ...fields }).expect(201);
    return new Agent(this.site, body);
  }

  async addViewer(fields: object = {}) {
    const { body } = await this.post('/viewers', { label: unique('viewer'), ...fields }).expect(201);
    return Object.assign(new Reader(this.site, bearer(body.token)), { record: body });
  }
}
