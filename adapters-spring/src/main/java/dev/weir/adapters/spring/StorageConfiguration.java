package dev.weir.adapters.spring;

import dev.weir.adapters.jdbc.JdbcStorage;
import dev.weir.application.Weir;
import dev.weir.domain.feed.Transactions;
import dev.weir.domain.storage.Storage;
import java.sql.Connection;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.transaction.PlatformTransactionManager;

/** Keeps Weir's tables in the application's database, and joins its transactions there. */
@Configuration(proxyBeanMethods = false)
final class StorageConfiguration {

    private static final String BOOT_3_JOOQ = "org.springframework.boot.autoconfigure.jooq.JooqAutoConfiguration";

    /** Boot 3 sets jOOQ up whenever it finds the library, which Weir brings. This leaves that until a bean asks for it. */
    @Bean
    static BeanFactoryPostProcessor weirLazyJooq() {
        return beans -> {
            for (String name : beans.getBeanDefinitionNames()) {
                BeanDefinition definition = beans.getBeanDefinition(name);
                String declaredBy = definition.getFactoryBeanName();
                if (declaredBy != null && declaredBy.startsWith(BOOT_3_JOOQ)) {
                    definition.setLazyInit(true);
                }
            }
        };
    }

    @Bean
    @Lazy
    HostDatabase weirDatabase(@WeirDataSource ObjectProvider<DataSource> marked, ObjectProvider<DataSource> all) {
        DataSource chosen = marked.getIfAvailable(all::getIfUnique);
        if (chosen == null) {
            throw new IllegalStateException(
                    "Weir needs one DataSource: set spring.datasource.url, or mark one of several with @WeirDataSource");
        }
        return new HostDatabase(chosen);
    }

    /** Waits for the application's own migrations, since Flyway refuses a schema that has tables but no history. */
    @Bean
    @ConditionalOnMissingBean(Storage.class)
    @DependsOnDatabaseInitialization
    JdbcStorage weirStorage(HostDatabase database, WeirProperties properties) {
        JdbcStorage.Builder builder = JdbcStorage.builder(database.pool());
        Property.apply("table-prefix", properties.tablePrefix(), builder::tablePrefix);
        JdbcStorage storage = builder.build();
        switch (properties.schema()) {
            case MIGRATE -> storage.migrate();
            case VALIDATE -> storage.validate();
        }
        return storage;
    }

    @Bean
    @Lazy
    @ConditionalOnMissingBean
    Transactions<Connection> weirTransactions(
            JdbcStorage storage, HostDatabase database, ObjectProvider<PlatformTransactionManager> managers) {
        return new ManagedTransactions(
                storage.transactions(),
                database,
                database.managersAmong(managers).get(0));
    }

    /** Is lazy because an instance that has an outbox polls it. */
    @Bean
    @Lazy
    @ConditionalOnMissingBean
    WeirOutbox weirOutbox(
            Weir weir,
            JdbcStorage storage,
            HostDatabase database,
            ObjectProvider<PlatformTransactionManager> managers) {
        return new WeirOutbox(weir.outbox(storage.transactions()), database, database.managersAmong(managers));
    }
}
