import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

const CLIENT = { client_id: 'flakeward', client_secret: 'a secret with spaces +/' };
const HOUR = 3600;
const LOGIN_PAGE = `<!doctype html><title>Provider</title><link rel="icon" href="data:,">
  <form><label>User name <input name="user"></label><button>Log in</button><button name="cancel">Cancel</button></form>`;

/**
 * A real OpenID Connect provider on loopback. It is `localhost` and the server `127.0.0.1`, so the browser treats them as
 * two sites. As the standard says, it gives addresses and groups only through userinfo.
 */
export class IdentityProvider {
  /** The claims of each user name, which is also the subject. */
  people = new Map();

  #port = 0;
  #provider;
  #listener = createServer((request, response) => {
    if (request.url.startsWith('/interaction/')) return this.#logIn(request, response);
    return this.#provider.callback()(request, response);
  });

  /** The server's variables for this provider, once it has been up. */
  get env() {
    return {
      FLAKEWARD_OIDC_ISSUER: `${this.issuer}/`,
      FLAKEWARD_OIDC_CLIENT_ID: CLIENT.client_id,
      FLAKEWARD_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    };
  }

  get issuer() {
    return `http://localhost:${this.#port}`;
  }

  /** Registers the server at this address as the one client. */
  register(url) {
    const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
    this.#provider = new Provider(this.issuer, {
      clients: [{ ...CLIENT, redirect_uris: [`${url}/login/sso/callback`] }],
      claims: { email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...this.people.get(sub) }) }),
      pkce: { required: () => true },
      jwks: { keys: [key] },
      cookies: { keys: [randomUUID()] },
      ttl: { AccessToken: HOUR, Grant: HOUR, IdToken: HOUR, Interaction: HOUR, Session: HOUR },
      // The package's own pages load fonts from the internet.
      features: { devInteractions: { enabled: false } },
      renderError: (context, problem) => (context.body = problem),
    });
  }

  /** Starts listening, on the same port each time. */
  async up() {
    if (this.#listener.listening) return;
    await once(this.#listener.listen(this.#port, '127.0.0.1'), 'listening');
    this.#port = this.#listener.address().port;
  }

  async down() {
    if (!this.#listener.listening) return;
    const closed = once(this.#listener.close(), 'close');
    this.#listener.closeAllConnections();
    await closed;
  }

  async #logIn(request, response) {
    const form = new URL(request.url, this.issuer).searchParams;
    if (form.has('cancel')) return this.#provider.interactionFinished(request, response, { error: 'access_denied' });
    if (!form.has('user')) return response.setHeader('Content-Type', 'text/html').end(LOGIN_PAGE);
    const accountId = form.get('user');
    const { params } = await this.#provider.interactionDetails(request, response);
    const grant = new this.#provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope(params.scope);
    return this.#provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
  }
}
