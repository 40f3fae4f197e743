import { z } from 'zod';
import {
  Destination,
  DestinationChange,
  DestinationWithSecret,
  Device,
  DeviceChange,
  MAX_DESTINATIONS,
  MAX_DEVICES_PER_READER,
  NewDestination,
  NewDevice,
  Ping,
} from '../pings/index.ts';
import { logFields, pageOf } from '../feed/feed.ts';
import { route, Segment } from './route.ts';

const params = { id: Segment };
const noRoom = { 409: `The match's fleet has ${MAX_DESTINATIONS} destinations` };
const lastPingField = {
  last_ping: Ping.nullable().describe('The newest ping that has been attempted, if its log has one'),
};
const testResponses = {
  200: { description: 'The ping, once it was tried or ten seconds passed', schema: Ping },
};

export const destinationRoutes = {
  listDestinations: route({
    method: 'GET',
    path: '/api/v1/destinations',
    access: 'fleet-admin',
    summary: 'List where the cards of the fleets that you administer are forwarded',
    responses: {
      200: {
        description: 'The destinations',
        schema: z.object({ items: z.array(Destination.extend(lastPingField)) }),
      },
    },
  }),
  addDestination: route({
    method: 'POST',
    path: '/api/v1/destinations',
    access: 'fleet-admin',
    summary: 'Forward matching cards to Slack, ntfy or a webhook',
    strict: true,
    body: NewDestination,
    responses: { 201: { description: 'The destination', schema: DestinationWithSecret } },
    problems: noRoom,
  }),
  changeDestination: route({
    method: 'PATCH',
    path: '/api/v1/destinations/:id',
    access: 'fleet-admin',
    summary: "Change a destination's name, address or secret, or which cards it gets",
    strict: true,
    params,
    body: DestinationChange,
    responses: { 200: { description: 'The destination', schema: DestinationWithSecret } },
    problems: noRoom,
  }),
  deleteDestination: route({
    method: 'DELETE',
    path: '/api/v1/destinations/:id',
    access: 'fleet-admin',
    summary: 'Stop forwarding, and forget the destination and its log',
    params,
    responses: { 204: { description: 'Deleted' } },
  }),
  testDestination: route({
    method: 'POST',
    path: '/api/v1/destinations/:id/test',
    access: 'fleet-admin',
    summary: 'Send a test ping',
    params,
    responses: testResponses,
  }),
  listPings: route({
    method: 'GET',
    path: '/api/v1/destinations/:id/pings',
    access: 'fleet-admin',
    summary: 'List what was sent to a destination, newest first',
    params,
    query: logFields,
    responses: { 200: { description: 'A page of pings', schema: pageOf(Ping) } },
    problems: { 400: 'The cursor is not from this list' },
  }),
};

export const deviceRoutes = {
  listDevices: route({
    method: 'GET',
    path: '/api/v1/devices',
    access: 'reader',
    summary: 'List your devices, with the key that a browser subscribes with',
    responses: {
      200: {
        description: 'Your devices',
        schema: z.object({ items: z.array(Device.extend(lastPingField)), public_key: z.string() }),
      },
    },
  }),
  registerDevice: route({
    method: 'POST',
    path: '/api/v1/devices',
    access: 'reader',
    summary: 'Have cards pushed to a browser, or renew its registration',
    strict: true,
    description: 'A new device gets urgent cards. A renewed one keeps whatever you leave out.',
    body: NewDevice,
    responses: { 200: { description: 'The device', schema: Device } },
    problems: { 409: `You have ${MAX_DEVICES_PER_READER} devices` },
  }),
  changeDevice: route({
    method: 'PATCH',
    path: '/api/v1/devices/:id',
    access: 'reader',
    summary: 'Change which cards a device gets, and when',
    strict: true,
    params,
    body: DeviceChange,
    responses: { 200: { description: 'The device', schema: Device } },
  }),
  deleteDevice: route({
    method: 'DELETE',
    path: '/api/v1/devices/:id',
    access: 'reader',
    summary: 'Stop pushing to a device',
    params,
    responses: { 204: { description: 'Deleted' } },
  }),
  testDevice: route({
    method: 'POST',
    path: '/api/v1/devices/:id/test',
    access: 'reader',
    summary: 'Send a test push',
    params,
    responses: testResponses,
    problems: { 429: 'It was pinged within the last two seconds' },
  }),
};
