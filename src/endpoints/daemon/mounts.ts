import { dashboardRoutes } from '../dashboard/routes.js';
import { metricsRoute } from '../metrics/route.js';
import { nativeRoutes } from '../server/native-routes.js';
import type { Mount } from '../server/route.js';

/** Every part of the HTTP server, in the order in which its routes are tried. */
export const MOUNTS: readonly Mount[] = [nativeRoutes, dashboardRoutes, metricsRoute];
