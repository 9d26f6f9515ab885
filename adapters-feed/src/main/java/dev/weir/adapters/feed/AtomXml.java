package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.internal.Text;
import dev.weir.support.formats.EntryJson;
import dev.weir.support.formats.Times;
import java.io.BufferedWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/**
 * Entries as Atom (RFC 4287), each with its CloudEvent as text. In a state feed the Atom entry is the subject, so a
 * later entry updates it and a tombstone (RFC 6721) deletes it. A document has only the latest entry of each subject,
 * because readers order updates by time, often in whole seconds, and the entries of a batch have one time.
 */
final class AtomXml {
    static final String MEDIA_TYPE = "application/atom+xml";

    private static final String ATOM = "http://www.w3.org/2005/Atom";
    private static final String HISTORY = "http://purl.org/syndication/history/1.0";
    private static final String TOMBSTONES = "http://purl.org/atompub/tombstones/1.0";
    private static final int NANOS_PER_MS = 1_000_000;

    private final XMLStreamWriter out;
    private final Feed feed;

    private AtomXml(XMLStreamWriter out, Feed feed) {
        this.out = out;
        this.feed = feed;
    }

    /** The entries are newest first, and the links are by their relation. */
    static byte[] document(Feed feed, Filter filter, List<Entry> entries, Map<String, String> links, boolean archive) {
        var bytes = new ByteArrayOutputStream();
        try (var text = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8))) {
            var xml = new AtomXml(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text), feed);
            xml.head(filter, entries.isEmpty() ? Times.text(0) : xml.updated(entries.get(0)), links, archive);
            xml.body(feed.kind() == FeedKind.STATE ? latestOfEachSubject(entries) : entries);
        } catch (XMLStreamException | IOException e) {
            throw new IllegalStateException(e);
        }
        return bytes.toByteArray();
    }

    private static List<Entry> latestOfEachSubject(List<Entry> newestFirst) {
        var subjects = new HashSet<String>();
        return newestFirst.stream()
                .filter(entry -> subjects.add(entry.content().subject()))
                .toList();
    }

    private void head(Filter filter, String updated, Map<String, String> links, boolean archive)
            throws XMLStreamException {
        out.writeStartDocument("UTF-8", "1.0");
        out.writeStartElement("feed");
        out.writeDefaultNamespace(ATOM);
        out.writeNamespace("fh", HISTORY);
        out.writeNamespace("at", TOMBSTONES);
        String subject = Objects.requireNonNullElse(filter.subject(), "");
        String devices =
                filter.isConfined() ? "\n" + String.join("\n", filter.devices().values()) : "";
        element("id", id("feed " + subject + "\n" + Objects.requireNonNullElse(filter.type(), "") + devices));
        element("title", Text.escape((feed.name() + " " + subject).strip()));
        element("updated", updated);
        out.writeStartElement("author");
        element("name", "Weir");
        out.writeEndElement();
        for (Map.Entry<String, String> link : links.entrySet()) {
            out.writeEmptyElement("link");
            out.writeAttribute("rel", link.getKey());
            out.writeAttribute("type", MEDIA_TYPE);
            out.writeAttribute("href", link.getValue());
        }
        if (archive) {
            out.writeEmptyElement("fh", "archive", HISTORY);
        }
    }

    private void body(List<Entry> entries) throws XMLStreamException {
        List<byte[]> events = EntryJson.encode(feed, entries);
        // Extension elements, such as tombstones, come before a feed's entries.
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).content().isTombstone()) {
                tombstone(entries.get(i), new String(events.get(i), UTF_8));
            }
        }
        for (int i = 0; i < entries.size(); i++) {
            if (!entries.get(i).content().isTombstone()) {
                entry(entries.get(i), new String(events.get(i), UTF_8));
            }
        }
        out.writeEndDocument();
        out.close();
    }

    private void tombstone(Entry entry, String event) throws XMLStreamException {
        out.writeCharacters("\n");
        out.writeStartElement("at", "deleted-entry", TOMBSTONES);
        out.writeAttribute("ref", id(entry));
        out.writeAttribute("when", updated(entry));
        out.writeStartElement("at", "comment", TOMBSTONES);
        out.writeCharacters(legal(event));
        out.writeEndElement();
        out.writeEndElement();
    }

    private void entry(Entry entry, String event) throws XMLStreamException {
        Content content = entry.content();
        out.writeCharacters("\n");
        out.writeStartElement("entry");
        element("id", id(entry));
        element("title", Text.escape(Objects.requireNonNullElse(content.subject(), content.type())));
        element("updated", updated(entry));
        out.writeEmptyElement("category");
        out.writeAttribute("term", legal(Text.escape(content.type())));
        element("content", event);
        out.writeEndElement();
    }

    private void element(String name, String text) throws XMLStreamException {
        out.writeStartElement(name);
        out.writeCharacters(legal(text));
        out.writeEndElement();
    }

    /** Where one batch of states fills several documents, the block's number as nanoseconds puts them in order. */
    private String updated(Entry entry) {
        long block = feed.kind() == FeedKind.STATE ? (entry.position() - 1) / AtomArchives.BLOCK : 0;
        return Instant.ofEpochMilli(entry.appendedAtMs())
                .plusNanos(block % NANOS_PER_MS)
                .toString();
    }

    /** A restored store gives out positions again, and a reader would skip an entry whose id it has seen. */
    private String id(Entry entry) {
        if (feed.kind() == FeedKind.STATE) {
            return id("subject " + entry.content().subject());
        }
        return id("entry " + entry.position() + (entry.timeline() == 0 ? "" : " " + entry.timeline()));
    }

    /** Readers keep these, so the recipe must stay. */
    private String id(String what) {
        return "urn:uuid:" + UUID.nameUUIDFromBytes((feed.name() + " " + feed.epoch() + " " + what).getBytes(UTF_8));
    }

    /** Of all that XML forbids, JSON leaves only these two unescaped, and only in strings. */
    private static String legal(String text) {
        return text.replace("\uFFFE", "\\uFFFE").replace("\uFFFF", "\\uFFFF");
    }
}
