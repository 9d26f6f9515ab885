package dev.weir.adapters.spring;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.Table;
import org.springframework.transaction.annotation.Transactional;

/** With JPA's transaction manager, whose writes wait for the commit. */
class JpaTransactionsTest extends TransactionsContract {

    @Entity
    @Table(name = "copies")
    static class Copy {
        @Id
        String id;
    }

    static class JpaCopies implements Copies {
        @PersistenceContext
        EntityManager entities;

        @Override
        @Transactional
        public void add(String id) {
            var copy = new Copy();
            copy.id = id;
            entities.persist(copy);
        }
    }

    @Override
    Host.Builder host() {
        return Host.onPostgreSql().with(Host.Part.JPA).with(JpaCopies.class);
    }
}
