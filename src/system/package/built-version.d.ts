/** Set by the bundler; undefined when the source runs as it is, as under the test runner. */
declare const AAC_BUILT_VERSION: string | undefined;
