package com.acme.shop;

import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.message.PayloadHook;
import java.nio.charset.StandardCharsets;
import org.springframework.boot.json.JsonParserFactory;
import org.springframework.stereotype.Component;

/** Sends a reading without a figure to quarantine, so that it never reaches the shop's consumer. */
@Component
class KwhCheck implements PayloadHook {

    @Override
    public Payload apply(Message sent) throws Rejection {
        if (!(kwh(sent) instanceof Number)) {
            throw new Rejection("a reading needs the number kwh");
        }
        return sent.payload();
    }

    static Object kwh(Message sent) {
        String json = new String(sent.payload().bytes(), StandardCharsets.UTF_8);
        return JsonParserFactory.getJsonParser().parseMap(json).get("kwh");
    }
}
