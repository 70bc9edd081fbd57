/** The made-up projects, goals, tool calls and diffs of the sample store. */
export const PROJECTS: [string, string[]][] = [
  [
    '/srv/checkout-api',
    [
      'Retry failed webhook deliveries with backoff',
      'Fix rounding of VAT on split refunds',
      'Make order creation idempotent',
    ],
  ],
  ['/srv/checkout-api', ['Add a rate limit to the coupon endpoint', 'Find out why the payment test is flaky']],
  [
    '/srv/storefront',
    ['Keep the cart when a session expires', 'Make the size picker work by keyboard', 'Lazy-load product images'],
  ],
  ['/srv/data-pipeline', ['Backfill missing currency codes', 'Stop the nightly export from timing out']],
  ['/srv/mobile-app', ['Fix the crash when a receipt has no items', 'Upgrade the navigation library']],
];

type Call = [name: string, kind: 'read' | 'edit' | 'shell', input: string, output: string];

/** `#` becomes the step's number, so that no two calls are the same. */
export const CALLS: Call[] = [
  ['Read', 'read', 'src/webhooks/handler-#.ts', 'export async function deliver(event: WebhookEvent) {'],
  ['Bash', 'shell', 'git log --oneline -# -- src/webhooks', '4be1c07 Sign webhook payloads'],
  ['Edit', 'edit', 'src/webhooks/handler-#.ts', 'The file has been updated.'],
  ['Bash', 'shell', 'npm test -- --shard #/32', '14 passed'],
];

export const RED_TEST: Call = ['Bash', 'shell', 'npm test', 'FAIL deliver.test.ts: expected 3 attempts, got 1'];

const HEAD = `diff --git a/src/webhooks/deliver.ts b/src/webhooks/deliver.ts
--- a/src/webhooks/deliver.ts
+++ b/src/webhooks/deliver.ts`;

export const DIFFS = {
  FAIL: `${HEAD}
@@ -12,3 +12,3 @@
 export async function deliver(event: WebhookEvent) {
-  return post(event.url, event.body);
+  return post(event.url, event.body, { retries: 3 });
 }
`,
  PASS: `${HEAD}
@@ -12,3 +12,8 @@
 export async function deliver(event: WebhookEvent) {
-  return post(event.url, event.body);
+  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt += 1) {
+    const response = await post(event.url, event.body);
+    if (response.status < 500) return response;
+    await sleep(BASE_DELAY_MS * 2 ** attempt);
+  }
+  throw new DeliveryFailed(event.id);
 }
`,
};
