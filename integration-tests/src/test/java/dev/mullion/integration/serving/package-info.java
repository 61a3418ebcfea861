/** A server as its clients and its admin meet it: logins, grants, limits, failures and load, over real PostgreSQL. */
package dev.mullion.integration.serving;
