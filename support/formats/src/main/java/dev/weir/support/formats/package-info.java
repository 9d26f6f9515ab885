/**
 * Formats that adapters share. Nothing here knows a server, and bad input is an {@link IllegalArgumentException} whose
 * message can be shown to the sender. This package is internal to Weir, and may change in any release.
 *
 * <ul>
 *   <li>{@link dev.weir.support.formats.CloudEvents} reads a request's headers and body as devices' messages or as a
 *       publisher's events. Two of its exceptions have an HTTP status of their own, 413 and 415; the others are 400.
 *   <li>{@link dev.weir.support.formats.EntryJson} writes feed entries as CloudEvents.
 *   <li>{@link dev.weir.support.formats.JsonReader} reads any other JSON body, and can keep a value byte for byte.
 *   <li>{@link dev.weir.support.formats.Json} says whether a payload can be embedded in other JSON.
 *   <li>{@link dev.weir.support.formats.Times} writes times, and reads the ends of a time range.
 *   <li>{@link dev.weir.support.formats.TimeFormat} reads times by a pattern, a unit or a zone that the user has set.
 *   <li>{@link dev.weir.support.formats.CsvWriter} writes CSV that a spreadsheet will not run.
 *   <li>{@link dev.weir.support.formats.FlatTable} lays readings out with a column for each field of their payloads.
 *   <li>{@link dev.weir.support.formats.HttpText} decodes UTF-8, percent-encoding and quoted strings.
 * </ul>
 */
@Internal
@NullMarked
package dev.weir.support.formats;

import dev.weir.domain.Internal;
import org.jspecify.annotations.NullMarked;
