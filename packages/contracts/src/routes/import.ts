export const importRoutes = {};
