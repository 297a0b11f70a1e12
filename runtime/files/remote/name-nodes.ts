import { fail } from "../../errors.js";
import { mountHint } from "../drivers.js";
import type { Settings } from "../file-system.js";
import { fs } from "../local.js";
import { childOf } from "../paths.js";

export const HTTP_ADDRESS = "dfs.namenode.http-address";
const DEFAULT_PORT = 9870;

/** The properties of the site files in HADOOP_CONF_DIR. */
function siteSettings(): Settings {
  const folder = process.env.HADOOP_CONF_DIR;
  const paths = folder ? ["core", "hdfs"].map((name) => childOf(folder, `${name}-site.xml`)) : [];
  const xml = paths.map((path) => (fs.existsSync(path) ? fs.readFileSync(path, "utf8") : ""));
  const properties = xml
    .join("")
    .replace(/<!--.*?-->/gs, "")
    .split("</property>");
  const inside = (tag: string, text: string) =>
    new RegExp(`<${tag}>([^<]*)<`).exec(text)?.[1].trim() ?? "";
  return new Map(properties.map((text) => [inside("name", text), inside("value", text)]));
}

const hostOf = (address: string) => address.replace(/^\w+:\/\/|(:\d+)?\/*$/g, "");

/** The HTTP addresses at which a cluster may answer. One with a standby NameNode has several. */
export function nameNodesOf(server: string, settings: Settings): string[] {
  if (!server.startsWith("hdfs:")) {
    const url = server.replace(/^(s?)webhdfs/, "http$1");
    return [/:\d+$/.test(url) ? url : `${url}:${url.startsWith("https") ? 9871 : DEFAULT_PORT}`];
  }
  const site = siteSettings();
  const get = (key: string) => settings.get(key) ?? site.get(key);
  const defaultHost = hostOf(/^hdfs:.*/.exec(get("fs.defaultFS") ?? "")?.[0] ?? "");
  const host = hostOf(server) || defaultHost;
  const members = get(`dfs.ha.namenodes.${host}`)?.split(",") ?? [];
  const ofMembers = members.flatMap((id) => get(`${HTTP_ADDRESS}.${host}.${id.trim()}`) ?? []);
  // The site files describe one cluster, and a path may name another.
  const ofSite = site.get(HTTP_ADDRESS)?.replace("0.0.0.0", defaultHost);
  const siteApplies = ofSite !== undefined && [defaultHost, hostOf(ofSite)].includes(host);
  const single = settings.get(HTTP_ADDRESS) ?? (siteApplies ? ofSite : `${host}:${DEFAULT_PORT}`);
  if (single.startsWith(":")) {
    fail(
      "unknown-file-system",
      `${server}/ names no host, and fs.defaultFS isn't set`,
      mountHint(server),
    );
  }
  const addresses = ofMembers.length > 0 ? ofMembers : [single];
  return addresses.map((address) => (address.includes("://") ? address : `http://${address}`));
}
