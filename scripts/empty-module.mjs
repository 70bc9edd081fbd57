// Stands in for optional imports of bundled packages.
export default undefined;
