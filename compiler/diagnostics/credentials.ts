/** The properties whose values are secret. */
export const SECRET_PROPERTY =
  /\bfs\.s3[an]?\.(?:access\.key|secret\.key|session\.token|awsAccessKeyId|awsSecretAccessKey)\b/;

const CREDENTIALS = new RegExp(`(${SECRET_PROPERTY.source}'?|\\bs3[an]?://(?=\\S*@))([^@;]*)`, "g");

/** Stars over the secrets in a line of a script, which leaves the rest in its columns. */
export function withoutCredentials(line: string): string {
  return line.replace(
    CREDENTIALS,
    (_, lead: string, secret: string) => lead + secret.replace(/[^\s']/g, "*"),
  );
}
