/* A circular list whose nodes live inside its items. */
#ifndef WB_LIST_H
#define WB_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct wb_node {
    struct wb_node *previous;
    struct wb_node *next;
} wb_node;

/* The item of that type whose member `node` this is. */
#define WB_ITEM(pointer, type) ((type *)(void *)((char *)(pointer)-offsetof(type, node)))

/* The body must not remove the node, unless it then leaves the loop. */
#define WB_EACH(name, list) for (wb_node *name = (list)->next; name != (list); name = name->next)

static inline void wb_list_init(wb_node *list) {
    list->previous = list->next = list;
}

static inline bool wb_list_is_empty(const wb_node *list) {
    return list->next == list;
}

static inline void wb_list_append(wb_node *list, wb_node *node) {
    node->previous = list->previous;
    node->next = list;
    list->previous->next = node;
    list->previous = node;
}

static inline void wb_list_remove(wb_node *node) {
    node->previous->next = node->next;
    node->next->previous = node->previous;
}

/* Removes the first node of a list that is not empty. */
static inline wb_node *wb_list_shift(wb_node *list) {
    wb_node *first = list->next;
    list->next = first->next;
    first->next->previous = list;
    return first;
}

#endif
